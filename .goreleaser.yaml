# goreleaser release --snapshot --clean writes the archives to dist-archives.
version: 2
project_name: carlo
dist: dist-archives # the default, dist, is a package, which --clean would delete

before:
  hooks:
    - sh packaging/extras.sh

builds:
  - main: ./cmd/carlo
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w] # the toolchain records the version
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs/*
      - examples/*.stan
      - examples/*.json
      - src: packaging/extras/NOTICES.txt
        strip_parent: true
      - src: packaging/extras/completions/*
        dst: completions
        strip_parent: true

checksum:
  name_template: checksums.txt
