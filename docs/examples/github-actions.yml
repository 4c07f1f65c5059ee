name: Backups are safe to restore
on: [push, pull_request]

jobs:
  brlint:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      # The static binary from ./build.sh package, kept in the repository.
      - run: tools/brlint test fixtures
      - run: tools/brlint check backup --target v7.5.1 --require batch --format sarif -o brlint.sarif
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: brlint.sarif
