#compdef @name@

local -a program=($words[1])
if ((CURRENT > 2)) && [[ @name@ == latscope-cli || $words[2] == report ]]; then
    program+=($words[2])
fi
compadd -- $($program --complete "$words[CURRENT-1]" 2>/dev/null) || _files
