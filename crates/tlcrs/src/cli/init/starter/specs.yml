name: Specs

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # Set the repository variable TLCRS_REPOSITORY to the address that tlcrs is cloned from.
      - name: Install tlcrs
        run: command -v tlcrs || cargo install --git "${TLCRS_REPOSITORY:?is not set}" tlcrs --locked
        env:
          TLCRS_REPOSITORY: ${{ vars.TLCRS_REPOSITORY }}
      - run: tlcrs fmt --check specs
      - run: tlcrs test specs
      - run: tlcrs mutate specs/Booking.tla specs/mutations
