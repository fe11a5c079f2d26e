version: 1
title: An own plan
summary: It mixes an own lesson with a built-in one.
steps:
  - { minutes: 5, activity: Join }
  - { minutes: 20, lesson: every-directive, note: Run the copy once for the whole class. }
  - { minutes: 15, lesson: your-machine }
