brlint:
  image: debian:stable-slim
  # The static binary from ./build.sh package, kept in the repository.
  script:
    - tools/brlint test fixtures
    - tools/brlint check backup --target v7.5.1 --require batch --format junit -o brlint.xml
  artifacts:
    when: always
    reports:
      junit: brlint.xml
