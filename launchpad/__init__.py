"""The code that an agent, judge or creator runs on its own machine. It needs no Django."""
