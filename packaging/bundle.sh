#!/bin/sh
# Lays out, in a new folder, all that an installed facelive needs, as it lies under a prefix.
# usage: bundle.sh ENV PATCHELF PROGRAM FOLDER
set -eu
env=$(cd "$1" && pwd) patchelf=$2 program=$3 out=$4
own=$out/lib/facelive
licences=$out/share/doc/facelive/licences
rm -rf "$out"
mkdir -p "$own/bin" "$own/lib" "$out/bin" "$licences"

# OpenVINO loads its processor plug-in and its model reader by name, so ldd does not see them.
# The plug-in is named after the processor: intel, or arm.
loaded=$(ls "$env"/lib/openvino-*/libopenvino_*_cpu_plugin.so "$env"/lib/libopenvino_ir_frontend.so.???? "$env"/lib/libtbbmalloc.so.?)
# shellcheck disable=SC2086 # make refuses an ENV with spaces
linked=$(ldd "$program" $loaded | awk -v env="$env/" 'index($3, env) == 1 { print $3 }')
files=$(
	# ldd shows a library under only one of the names by which it is asked for.
	for file in "$program" $loaded $linked; do "$patchelf" --print-needed "$file"; done | sort -u | while read -r name; do
		[ ! -e "$env/lib/$name" ] || echo "lib/$name"
	done
	for file in $loaded; do echo "${file#"$env"/}"; done
	echo share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml
)
for file in $(echo "$files" | sort -u); do
	mkdir -p "$own/${file%/*}"
	# Some libraries have several names, and must be loaded only once.
	real=$(readlink -f "$env/$file")
	[ -e "$own/${file%/*}/${real##*/}" ] || cp "$real" "$own/${file%/*}/"
	[ -e "$own/$file" ] || ln -s "${real##*/}" "$own/$file"
	grep -lF "\"${real#"$env"/}\"" "$env"/conda-meta/*.json
done | sort -u >"$out/packages"

cp "$program" "$own/bin/facelive"
# shellcheck disable=SC2016 # $ORIGIN is for the loader
"$patchelf" --force-rpath --set-rpath '$ORIGIN/../lib' "$own/bin/facelive"
ln -s ../lib/facelive/bin/facelive "$out/bin/facelive"
"$out/bin/facelive" version

field() { sed -n "s/^ *\"$1\": \"\(.*\)\",\{0,1\}\$/\1/p" "$2" | head -n 1; }
while read -r record; do
	name=$(basename "$record" .json)
	printf '%s\t%s\n' "$name" "$(field license "$record")" >>"$licences/libraries.txt"
	texts=$(field extracted_package_dir "$record")/info/licenses
	[ ! -d "$texts" ] || cp -R "$texts" "$licences/$name"
done <"$out/packages"
rm "$out/packages"
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/live | sort -u | while read -r module dir; do
	mkdir -p "$licences/go/$module"
	find "$dir" -maxdepth 1 -type f \( -iname 'licen[sc]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec install -m 644 {} "$licences/go/$module" \;
	[ ! -d "$dir/licenses" ] || install -m 644 "$dir"/licenses/* "$licences/go/$module"
done
cp -R README.md LICENSE NOTICE.md docs "$out/share/doc/facelive/"

put() { install -D -m 644 /dev/stdin "$out/$1"; }
"$out/bin/facelive" completion bash | put share/bash-completion/completions/facelive
"$out/bin/facelive" completion zsh | put share/zsh/site-functions/_facelive
"$out/bin/facelive" completion fish | put share/fish/vendor_completions.d/facelive.fish
put lib/systemd/system/facelive.service <packaging/facelive.service
put lib/sysusers.d/facelive.conf <packaging/sysusers.conf
chmod -R u+w,go+rX,go-w "$out"
