# SPDX-License-Identifier: GPL-2.0-only
# complete.zsh SHELL LINE...: type each LINE and a tab into a real bash or zsh, on a
# pseudo-terminal, and print what the line has become.
zmodload zsh/zpty
export PS1='' TERM=dumb

if [[ $1 == bash ]]; then
	zpty shell bash --norc --noprofile
	zpty -w shell ". /usr/share/bash-completion/bash_completion; . $FOLDER/rawclock.bash"
else
	zpty shell zsh -f
	zpty -w shell "fpath=($FOLDER \$fpath); autoload compinit; compinit -uD; bindkey -e"
fi
shift

for line; do
	# Control-A goes to the start of the line, where we put a command that shows it.
	zpty -w shell "$line"$'\t\C-a'"printf '%s' '<'; printf '<%s>\\n' '"$'\C-e'"'"
	zpty -r shell output '*<<*>*'
	print -r -- "${${output##*<<}%%[ ]>*}" | sed 's/>.*//; q'
done
zpty -d shell
