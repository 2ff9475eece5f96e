<bulletml>
  <action label="top">
    <repeat>
      <times>99</times>
      <action>
        <actionRef label="pair"><param>$rand*360</param></actionRef>
        <wait>13</wait>
      </action>
    </repeat>
  </action>
  <action label="pair">
    <fire><direction type="absolute">$1</direction><speed>1+$rank</speed><bullet/></fire>
    <wait>4</wait>
    <fire>
      <direction type="sequence">40</direction>
      <bullet label="big">
        <action>
          <changeDirection><direction type="aim">0</direction><term>50</term></changeDirection>
          <accel><vertical>1</vertical><term>70</term></accel>
          <wait>80</wait>
          <fire><bullet/></fire>
          <vanish/>
        </action>
      </bullet>
    </fire>
  </action>
</bulletml>
