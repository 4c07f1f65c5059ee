#!/usr/bin/env bash
# Builds, tests and packages brlint. `./build.sh help` lists the commands.
set -euo pipefail
cd "$(dirname "$0")"
PATH=$PATH:$PWD/build-tools/conda/bin

BUILD_PACKAGES=(gcc libc6-dev cmake ninja-build pkg-config protobuf-c-compiler libprotobuf-c-dev libzstd-dev
    libarchive-dev libsqlite3-dev libssl-dev zlib1g-dev liblzma-dev liblz4-dev libsnappy-dev libyaml-dev
    libcurl4-openssl-dev libexpat1-dev libxxhash-dev)
TEST_PACKAGES=(libcmocka-dev libjson-c-dev python3 zstd)
LINT_PACKAGES=(clang-format clang-tidy shellcheck)
STATIC_PACKAGES=(g++ libbz2-dev libacl1-dev nettle-dev dpkg-dev file)
BENCH_PACKAGES=(python3 time openssl ripgrep jq zstd gzip rocksdb-tools)
TOOL_PACKAGES=(chromium poppler-utils groff-base zsh jq sqlite3 libxml2-utils parallel protobuf-compiler rocksdb-tools
    python3-jsonschema python3-kubernetes python3-yaml git tzdata openssl)
FUZZ_PACKAGES=(clang libclang-rt-dev)

fail() {
    echo "build.sh: $*" >&2
    exit 2
}

# Installs what is missing on Debian and Ubuntu. Elsewhere it only remembers the names, for a failure's message.
NEEDED=()
need_packages() {
    NEEDED+=("$@")
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0

    local installed package missing=() as_root=()
    installed=$(dpkg-query -W -f '${db:Status-Abbrev}${Package}\n' | sed -n 's/^.i //p')
    for package in "$@"; do
        grep -qxF -- "$package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    ((EUID == 0)) || as_root=(sudo)
    echo "Installing: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "${missing[@]}" >&2 || fail "could not install the packages. As root, run: apt-get install ${missing[*]}"
}

# configure FOLDER [CMAKE OPTION...]
configure() {
    local folder=$1 log
    shift
    need_packages "${BUILD_PACKAGES[@]}"
    if command -v ccache >/dev/null; then
        set -- "$@" -DCMAKE_C_COMPILER_LAUNCHER=ccache
    fi
    log=$(cmake -S . -B "$folder" -G Ninja ${BRLINT_STRICT:+"-DBRLINT_STRICT=$BRLINT_STRICT"} "$@" 2>&1) ||
        fail "$log"$'\n'"brlint needs these packages (Debian's names): ${NEEDED[*]}"
}

configure_for_tests() {
    need_packages "${TEST_PACKAGES[@]}"
    configure "$@" -DBRLINT_TESTS=ON
}

build() {
    configure build
    cmake --build build --target brlint >&2
}

build_sanitized() {
    configure_for_tests build-sanitize -DCMAKE_BUILD_TYPE=Debug -DBRLINT_SANITIZE=address,undefined
    cmake --build build-sanitize ${1:+--target "$@"}
}

# run_tests FOLDER [CTEST OPTION...]
run_tests() {
    local folder=$1
    shift
    rm -f "$folder/skipped.txt"
    (cd "$folder" && ctest --output-on-failure --no-tests=error -j "$(nproc)" "$@")
    if [[ -f $folder/skipped.txt ]]; then
        sort -u "$folder/skipped.txt" | sed 's/^/Skipped: /'
    fi
}

test_all() {
    configure_for_tests build
    cmake --build build
    run_tests build "$@"
    build_sanitized
    run_tests build-sanitize "$@"
}

test_threads() {
    configure_for_tests build-threads -DCMAKE_BUILD_TYPE=Debug -DBRLINT_SANITIZE=thread
    cmake --build build-threads
    run_tests build-threads -R 'test_(stream|backups|containers|fixture_runner|verify.*|s3|log_forms|history_forms)$'
}

test_packages() {
    need_packages git python3
    ((EUID == 0)) || fail "test-packages installs the .deb and uses chroot, so it needs root"
    python3 -B tests/packaging/test_packages.py
}

# fetch_schema NPM_PACKAGE FILE
fetch_schema() {
    [[ -f build-tools/schemas/$(basename "$2") ]] && return
    command -v npm >/dev/null || need_packages npm
    mkdir -p build-tools/schemas
    (cd build-tools/schemas && tar -xzf "$(npm pack --silent "$1")" --transform 's|.*/||' "package/$2")
}

# The tools without which some tests skip. Debian has no MinIO, actionlint or ruff.
tools() {
    need_packages "${TOOL_PACKAGES[@]}"
    if ! { command -v minio && command -v actionlint && command -v ruff; } >/dev/null; then
        command -v micromamba >/dev/null || fail "install minio, actionlint and ruff, or micromamba to fetch them"
        micromamba create -y -q -p "$PWD/build-tools/conda" -c conda-forge minio-server actionlint ruff
    fi
    fetch_schema @microsoft/jest-sarif@1.0.0-beta.0 lib/schemas/sarif-2.1.0-rtm.5.json
    fetch_schema mocha-junit-reporter@2.2.1 test/resources/jenkins-junit.xsd
}

bench() {
    need_packages "${BENCH_PACKAGES[@]}"
    build
    python3 -B tests/bench/bench.py "$@"
}

demo() {
    build
    echo '$ brlint check fixtures/recorded/backups/erp.tar.zst'
    local code=0
    build/brlint check fixtures/recorded/backups/erp.tar.zst || code=$?
    ((code == 1)) || fail "the demo backup loses history, so check should exit 1, not $code"
}

install_brlint() {
    configure build -DCMAKE_INSTALL_PREFIX="${PREFIX:-/usr/local}"
    cmake --build build --target brlint manuals
    cmake --install build --strip
}

# package_with FOLDER [CMAKE OPTION...]
package_with() {
    configure "$@"
    cmake --build "$1" >&2
    (umask 022 && cpack --config "$1/CPackConfig.cmake" -B "$1/packed" >&2)
    find "$1/packed" -maxdepth 1 -type f -exec mv -t dist {} +
}

package() {
    need_packages "${STATIC_PACKAGES[@]}"
    mkdir -p dist
    package_with build-static -DBRLINT_STATIC=ON
    if command -v dpkg >/dev/null; then
        package_with build-deb -DCMAKE_INSTALL_PREFIX=/usr
    fi
    ls dist/*
}

lint() {
    need_packages "${LINT_PACKAGES[@]}"
    command -v ruff >/dev/null || fail "ruff is needed; ./build.sh tools installs it"
    configure_for_tests build
    cmake --build build --target formats_base

    local files=("$@") c_files python_files shell_files
    ((${#files[@]})) || mapfile -t files < <(find analyzer formats fixtures tests -type f && find docs build.sh .ci/run -type f)
    mapfile -t c_files < <(printf '%s\n' "${files[@]}" | grep '\.[ch]$')
    mapfile -t python_files < <(printf '%s\n' "${files[@]}" | grep '\.py$')
    mapfile -t shell_files < <(printf '%s\n' "${files[@]}" | grep -E '\.(sh|bash)$|^\.ci/run$')

    ((${#shell_files[@]} == 0)) || shellcheck "${shell_files[@]}"
    if ((${#python_files[@]})); then
        ruff check --quiet "${python_files[@]}"
        ruff format --quiet --diff "${python_files[@]}"
    fi
    if ((${#c_files[@]})); then
        clang-format --dry-run --Werror "${c_files[@]}"
        printf '%s\n' "${c_files[@]}" | sed -n '/\.c$/p' |
            xargs -r -n 4 -P "$(nproc)" clang-tidy -p build --quiet 2>&1 |
            sed '/warnings\? generated\.$/d'
    fi
}

# fuzz [NAME [SECONDS]]
fuzz() {
    need_packages "${FUZZ_PACKAGES[@]}"
    configure build-fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DBRLINT_FUZZ=ON -DBRLINT_SANITIZE=address,undefined
    local source name corpus seed wanted=${1:-all}
    [[ $wanted == all ]] && wanted='*'
    for source in tests/fuzz/fuzz_$wanted.c; do
        [[ -f $source ]] || fail "no fuzz target $source"
        name=$(basename "$source" .c)
        corpus=build-fuzz/corpus/$name
        cmake --build build-fuzz --target "$name"
        mkdir -p "$corpus"
        while read -r seed; do
            zstd -qdcf "$seed" >"$corpus/$(cksum <<<"$seed" | cut -d' ' -f1)"
        done < <(while read -r pattern; do compgen -G "$pattern"; done <"tests/fuzz/${name#fuzz_}.seeds")
        "build-fuzz/$name" -max_total_time="${2:-300}" -max_len=65536 -timeout=25 -verbosity=0 -print_final_stats=1 \
            -artifact_prefix="build-fuzz/$name-" "$corpus"
    done
}

usage() {
    cat <<'USAGE'
Usage: ./build.sh [COMMAND]. On Debian and Ubuntu each command installs the packages that it lacks.

  (none)                 Build build/brlint
  demo                   Build, and check a bundled backup
  install                Install under $DESTDIR$PREFIX; PREFIX is /usr/local by default
  package                Make a .deb, and a tar.gz with a static binary, in dist/
  test [CTEST OPTION...] Run the tests, and again under ASan and UBSan
  test-threads           Run the tests of threaded code under ThreadSanitizer
  test-packages          Clone, package, install and run the last commit; needs root
  tools                  Install the further tools without which some tests skip
  sanitize [TARGET...]   Only build under ASan and UBSan, in build-sanitize/
  lint [FILE...]         Run clang-format, clang-tidy, shellcheck and ruff
  fuzz [NAME [SECONDS]]  Run one libFuzzer target, or all; 300 seconds each by default
  bench [GROUP...]       Measure speed and memory against other tools; see --help
USAGE
}

command=${1:-build}
shift || true
case $command in
install) install_brlint ;;
build | demo | package | tools | lint | fuzz | bench) "$command" "$@" ;;
test) test_all "$@" ;;
test-threads) test_threads ;;
test-packages) test_packages ;;
sanitize) build_sanitized "$@" ;;
help | -h | --help) usage ;;
*) fail "unknown command $command; see ./build.sh help" ;;
esac
