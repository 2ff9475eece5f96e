<bulletml type="horizontal"><action label="top1">
<changeSpeed><speed type="sequence">.1</speed><term>9</term></changeSpeed>
<repeat><times>9*$rank</times><action><fire><direction type="absolute">$rand*360%7</direction>
<bullet><speed type="relative">-(2+1e0)</speed><action>
<accel><horizontal type="relative">1</horizontal><vertical>2/3</vertical><term>4</term></accel>
<changeDirection><direction type="aim">5</direction><term>3</term></changeDirection>
<wait>6</wait><fire><bullet/></fire><vanish/></action></bullet></fire><wait>2</wait></action></repeat>
</action></bulletml>
