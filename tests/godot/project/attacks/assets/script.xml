<bulletml>
  <action label="top">
    <repeat>
      <times>4</times>
      <action>
        <fire><direction type="absolute">90</direction><speed>8 * $rank</speed><bullet/></fire>
        <wait>10</wait>
      </action>
    </repeat>
  </action>
</bulletml>
