<!DOCTYPE map [<!ENTITY sign "&#169;">]>
<map><object name="&sign;"/><frame tile="1"/></map>
