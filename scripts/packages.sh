# shellcheck shell=bash
# Sourced by the other scripts. `need_packages PURPOSE...` installs the system packages that are
# missing, after naming them. Without apt, dnf or pacman it leaves everything to cargo. Any other
# word than a purpose is the name of a Debian package.

packages_for() {
    case "$1 $2" in
    "apt-get build") echo build-essential pkg-config libasound2-dev libudev-dev libwayland-dev \
        libxkbcommon-dev libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libvulkan1 mesa-vulkan-drivers ;;
    "apt-get test") echo xvfb xdotool python3-venv iproute2 nftables ;;
    "apt-get lint") echo shellcheck ;;
    "apt-get compare") echo build-essential openarena-server iproute2 python3 ;;
    "apt-get "*) echo "$2" ;;
    "dnf build") echo gcc pkgconf-pkg-config alsa-lib-devel systemd-devel wayland-devel \
        libxkbcommon-devel libxkbcommon-x11 libXcursor libXi libX11-xcb vulkan-loader mesa-vulkan-drivers ;;
    "dnf test") echo xorg-x11-server-Xvfb xdotool python3 ;;
    "dnf lint") echo ShellCheck ;;
    "pacman build") echo gcc pkgconf alsa-lib systemd-libs wayland libxkbcommon libxkbcommon-x11 \
        libxcursor libxi vulkan-icd-loader ;;
    "pacman test") echo vulkan-swrast xorg-server-xvfb xdotool python ;;
    "pacman lint") echo shellcheck ;;
    esac
}

is_installed() {
    case "$1" in
    apt-get) [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$2" 2>/dev/null | grep -cx installed)" != 0 ] ;;
    dnf) rpm --query --quiet "$2" ;;
    pacman) pacman --query "$2" >/dev/null 2>&1 ;;
    esac
}

need_packages() {
    if ! command -v cargo >/dev/null; then
        echo "Rust is missing: install it from https://rustup.rs and run this again." >&2
        return 1
    fi
    local manager purpose package missing=() as_root=()
    for manager in apt-get dnf pacman none; do
        command -v "$manager" >/dev/null && break
    done
    for purpose in "$@"; do
        for package in $(packages_for "$manager" "$purpose"); do
            is_installed "$manager" "$package" || missing+=("$package")
        done
    done
    [ "${#missing[@]}" != 0 ] || return 0

    echo "Installing system packages with $manager: ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    case "$manager" in
    apt-get)
        # One broken third-party source should not stop the installation.
        "${as_root[@]}" apt-get update --quiet || true
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes "${missing[@]}"
        ;;
    dnf) "${as_root[@]}" dnf install --assumeyes "${missing[@]}" ;;
    pacman) "${as_root[@]}" pacman --sync --needed --noconfirm "${missing[@]}" ;;
    esac >&2
}
