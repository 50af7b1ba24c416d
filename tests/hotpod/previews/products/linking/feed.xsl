<x:transform version="1.0" xmlns:x="http://www.w3.org/1999/XSL/Transform">
  <x:template match="/"><html><link rel="preconnect" href="{link}"/><a href="{link}">a</a></html></x:template>
</x:transform>
