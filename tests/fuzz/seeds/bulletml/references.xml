<?xml version="1.0" encoding="Shift_JIS"?><!DOCTYPE bulletml SYSTEM "bulletml.dtd">
<bulletml><action label="top"><actionRef label="a"><param>1</param></actionRef></action>
<action label="top2"><action label="c"><wait>3</wait></action><vanish/></action>
<action label="a"><fireRef label="f"><param>$1</param><param>2</param></fireRef><wait>$1</wait>
<actionRef label="a"><param>$1+1</param></actionRef></action>
<fire label="f"><direction type="sequence">$2</direction><bulletRef label="b"><param>$1</param></bulletRef></fire>
<bullet label="b"><action><fireRef label="f"/><fireRef label="f"/></action><actionRef label="c"/></bullet>
</bulletml>
