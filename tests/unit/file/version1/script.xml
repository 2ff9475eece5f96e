<bulletml>
  <action label="top">
    <fire><bullet/></fire>
    <fire><bullet label="big"/></fire>
  </action>
</bulletml>
