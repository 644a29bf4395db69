# These run the tlcrs that is on the path: see docs/install.md.
- id: tlcrs-parse
  name: tlcrs parse
  description: Check the syntax, names and levels of TLA+ modules
  entry: tlcrs parse
  language: system
  files: \.tla$
- id: tlcrs-fmt
  name: tlcrs fmt
  description: Give TLA+ modules the standard layout
  entry: tlcrs fmt
  language: system
  files: \.tla$
- id: tlcrs-translate
  name: tlcrs translate --check
  description: Check that each PlusCal translation is its algorithm's
  entry: tlcrs translate --check
  language: system
  files: \.tla$
