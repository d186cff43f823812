# shellcheck shell=bash
# Fetches from the system's own Debian archives without changing the system: apt gets a folder of
# its own for its lists.

# private_apt PROGRAM FOLDER ARGUMENTS... runs apt-get or apt-cache on the lists in FOLDER.
private_apt() {
    "$1" -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$2/sources" \
        -o Dir::State::Lists="$2/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$2/cache" \
        -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)" "${@:3}"
}

# private_apt_update FOLDER TYPE OPTIONS... copies the system's sources as TYPE, deb or deb-src,
# and reads their lists.
private_apt_update() {
    local folder=$1 type=$2 main parts file
    eval "$(apt-config shell main Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
    mkdir -p "$folder"/{sources,lists/partial,cache}
    for file in "$main" "$parts"*.list "$parts"*.sources; do
        if [[ -f $file ]]; then
            sed -E "/^deb-src\s/d; s/^deb\s/$type /; s/^Types:.*/Types: $type/" "$file" \
                >"$folder/sources/${file##*/}"
        fi
    done
    # An archive that lacks this type or architecture is no reason to stop.
    private_apt apt-get "$folder" "${@:3}" update ||
        echo "Going on with the lists that could be read." >&2
}

# fetch_source FOLDER PACKAGE unpacks a source package as FOLDER/PACKAGE, with Debian's patches. It
# is the newest version that can be had, since a mirror may list an update whose source it lacks.
fetch_source() {
    local folder=$1 package=$2 version
    for version in $(private_apt apt-cache "$folder" madison "$package" | cut -d '|' -f 2 | sort -urV); do
        if (cd "$folder" && private_apt apt-get "$folder" source --download-only "$package=$version"); then
            dpkg-source -q --no-check --no-copy -x "$folder/${package}_${version#*:}.dsc" "$folder/$package"
            return
        fi
        echo "The archive does not have the source of $package $version." >&2
    done
    return 1
}
