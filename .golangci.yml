version: "2"
run:
  build-tags: [matprofile]
linters:
  enable: [errorlint, forbidigo, misspell, unconvert]
  settings:
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|os\.Exit|log\.Fatal.*)$
          msg: libraries neither print nor exit
    misspell:
      ignore-rules: [enrol, enrols, enrolment]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: ^cmd/|^example/|_test\.go$
        linters: [forbidigo]
formatters:
  enable: [gofmt]
