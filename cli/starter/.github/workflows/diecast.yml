# Checks the project, runs its scenarios, and shows what a pull request does to the prefabs.
#
# Set two repository variables, under Settings > Secrets and variables > Actions, or write their
# values below:
#   DIECAST_REPOSITORY   the git URL of Diecast's source
#   DIECAST_REF          the full id of the commit to build, as `git rev-parse HEAD` prints it
name: Diecast

on: [push, pull_request]

permissions:
  contents: read

env:
  PROJECT: "."
  # Commands that build the manifest's plugins, if it has any. They run in the project's folder,
  # with Diecast installed in $DIECAST_PREFIX.
  BUILD_PLUGINS: ""
  DIECAST_REPOSITORY: ${{ vars.DIECAST_REPOSITORY }}
  DIECAST_REF: ${{ vars.DIECAST_REF }}

jobs:
  check:
    runs-on: ubuntu-24.04 # also in the cache's key
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2 # a pull request is checked out as a merge, whose first parent is its base
          persist-credentials: false
          # Add `lfs: true` or `submodules: true` if the project's JSON files are kept there.

      - name: Fetch Diecast, and install the packages that it needs
        run: |
          if [[ -z $DIECAST_REPOSITORY || ! $DIECAST_REF =~ ^[0-9a-f]{40}$ ]]; then
            echo "::error::Set the repository variables DIECAST_REPOSITORY, to the git URL of" \
              "Diecast, and DIECAST_REF, to the full id of one of its commits."
            exit 1
          fi
          git init --quiet "$RUNNER_TEMP/diecast-source"
          cd "$RUNNER_TEMP/diecast-source"
          git fetch --quiet --depth 1 -- "$DIECAST_REPOSITORY" "$DIECAST_REF"
          git checkout --quiet --detach FETCH_HEAD
          # shellcheck source=/dev/null
          source tools/packages.sh
          need_build_packages
          echo "DIECAST_PREFIX=$RUNNER_TEMP/diecast" >> "$GITHUB_ENV"
          echo "$RUNNER_TEMP/diecast/bin" >> "$GITHUB_PATH"

      - id: cache
        uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/diecast
          key: diecast-ubuntu-24.04-${{ runner.arch }}-${{ env.DIECAST_REF }}

      - name: Build Diecast
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          cd "$RUNNER_TEMP/diecast-source"
          cmake -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$DIECAST_PREFIX" \
            -DDIECAST_BUILD_TESTS=OFF -DDIECAST_BUILD_EXAMPLES=OFF
          cmake --build build --parallel "$(nproc)" --target install

      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5 # now, so that a check that fails does not cost the next a build
        with:
          path: ${{ runner.temp }}/diecast
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - name: Validate the data
        run: diecast validate "./$PROJECT" --no-plugins --strict --format github

      - name: Show what the pull request changes
        if: github.event_name == 'pull_request'
        continue-on-error: true # the base may be what is being repaired
        run: diecast diff --git HEAD^ "./$PROJECT" --format markdown >> "$GITHUB_STEP_SUMMARY"

      - name: Build the plugins
        if: env.BUILD_PLUGINS != ''
        run: |
          cd "./$PROJECT"
          export CMAKE_PREFIX_PATH="$DIECAST_PREFIX" CPATH="$DIECAST_PREFIX/include"
          export PKG_CONFIG_PATH="$DIECAST_PREFIX/lib/pkgconfig"
          bash -e -c "$BUILD_PLUGINS"

      - name: Validate the systems
        run: diecast validate "./$PROJECT" --strict --format github

      - name: Run the scenarios
        run: diecast test "./$PROJECT"
