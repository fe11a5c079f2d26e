version: 1
modules:
  - { id: own-module, title: An own module, summary: It holds one lesson. }
