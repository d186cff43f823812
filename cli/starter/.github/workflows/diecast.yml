# Checks the project, runs its scenarios, and shows what a pull request does to the prefabs.
#
# Set two repository variables, under Settings > Secrets and variables > Actions:
#   DIECAST_REPOSITORY   the git URL of Diecast's source
#   DIECAST_REF          a tag or branch of it (optional)
name: Diecast

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # a pull request is checked out as a merge, whose first parent is its base

      - name: Build Diecast
        env:
          REPOSITORY: ${{ vars.DIECAST_REPOSITORY }}
          REF: ${{ vars.DIECAST_REF }}
        run: |
          if [ -z "$REPOSITORY" ]; then
            echo "::error::Set the repository variable DIECAST_REPOSITORY to the git URL of Diecast."
            exit 1
          fi
          git clone --depth 1 ${REF:+--branch "$REF"} -- "$REPOSITORY" "$RUNNER_TEMP/diecast"
          cd "$RUNNER_TEMP/diecast"
          ./dev build
          echo "$PWD/build" >> "$GITHUB_PATH"

      - name: Validate
        run: diecast validate --strict --format github

      - name: Show what the pull request changes
        if: github.event_name == 'pull_request'
        continue-on-error: true # the base may be what is being repaired
        run: diecast diff --git HEAD^ --format markdown >> "$GITHUB_STEP_SUMMARY"

      - name: Run the scenarios
        run: diecast test
