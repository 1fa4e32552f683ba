#!/usr/bin/env bash
# Installs OpenSSH's server, GnuPG and hledger where it can. Without them, the tests that need them are skipped.
missing=()
[ -x /usr/sbin/sshd ] || command -v sshd >/dev/null || missing+=(openssh-server)
command -v gpg-agent >/dev/null || missing+=(gnupg)
command -v hledger >/dev/null || missing+=(hledger)
[ ${#missing[@]} -eq 0 ] && exit 0

if [ "$(id -u)" -eq 0 ] && command -v apt-get >/dev/null; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update --quiet && apt-get install --yes --no-install-recommends "${missing[@]}" && exit 0
fi
echo "Could not install ${missing[*]}, so the tests that need them will be skipped." >&2
