name: Tests and web edition

on:
  push:
  pull_request:
  workflow_call: # from monthly.yml
  workflow_dispatch:
    inputs:
      publish:
        description: Publish the web edition to GitHub Pages
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.x"] # the oldest supported, and the newest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: make test
      - run: make test-sweeps
      - run: make test-install

  browser:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      CHROMIUM: /usr/bin/google-chrome # comes with the runner
      THOROUGH: "1" # see docs/architecture.md
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make lint
      - run: make test-lowest
      - run: make test-browser

  publish:
    needs: [test, browser]
    if: >-
      inputs.publish || (github.event_name == 'push' && vars.PUBLISH_SITE == 'true'
      && github.ref == format('refs/heads/{0}', github.event.repository.default_branch))
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency: pages
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make site
        env:
          SITE_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/site
      - id: deploy
        uses: actions/deploy-pages@v5
