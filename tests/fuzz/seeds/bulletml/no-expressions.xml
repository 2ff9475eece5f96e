<bulletml><action label="top"><actionRef label="a"/></action><action label="a"/></bulletml>
