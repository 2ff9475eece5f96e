<?xml version="1.0" encoding="UTF-8"?>
<!-- Rings of seeds drift out and stop. Each opens into two curling rows of petals. -->
<bulletml type="vertical">
  <action label="top">
    <repeat>
      <times>6</times>
      <action>
        <actionRef label="ring"><param>10</param></actionRef>
        <wait>45</wait>
        <repeat>
          <times>5</times>
          <action>
            <fire>
              <direction type="aim">$rand * 10 - 5</direction>
              <speed>2 + $rank</speed>
              <bullet label="thorn"/>
            </fire>
            <wait>9</wait>
          </action>
        </repeat>
      </action>
    </repeat>
  </action>

  <!-- $1: how many seeds. -->
  <action label="ring">
    <repeat>
      <times>$1</times>
      <action>
        <fire>
          <direction type="sequence">360 / $1</direction>
          <bulletRef label="seed"/>
        </fire>
      </action>
    </repeat>
  </action>

  <bullet label="seed">
    <speed>2.5</speed>
    <action>
      <changeSpeed><speed>0</speed><term>40</term></changeSpeed>
      <wait>40</wait>
      <repeat>
        <times>10</times>
        <action>
          <fire><bulletRef label="petal"><param>1</param></bulletRef></fire>
          <fire><bulletRef label="petal"><param>-1</param></bulletRef></fire>
          <wait>6</wait>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <!-- $1: the side, 1 or -1. -->
  <bullet label="petal">
    <direction type="relative">55 * $1</direction>
    <speed>1.3</speed>
    <action>
      <changeDirection>
        <direction type="sequence">-$1</direction>
        <term>110</term>
      </changeDirection>
      <wait>150</wait>
      <vanish/>
    </action>
  </bullet>
</bulletml>
