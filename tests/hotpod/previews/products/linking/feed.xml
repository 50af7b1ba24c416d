<?xml-stylesheet type="text/xsl" href="feed.xsl"?>
<link>http://ELSEWHERE</link>
