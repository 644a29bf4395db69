name: tlcrs
description: Installs the TLA+ model checker tlcrs from a release, verifies it, and runs `tlcrs test`
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: The configs, and folders of them, to check. If it is empty, tlcrs is only put on the path.
    default: .
  args:
    description: More flags for `tlcrs test`, such as `--deny-warnings --junit results.xml`
    default: ""
  version:
    description: The release, such as `0.1.0`, or `latest`. By default it is the Action's own version.
    default: ""
  release:
    description: The address or the folder of a release's files, in place of `version`
    default: ""
  sha256:
    description: The checksum that the archive must have. By default it is the one in the release's SHA256SUMS.
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/release/action.sh"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_RELEASE: ${{ inputs.release }}
        INPUT_SHA256: ${{ inputs.sha256 }}
