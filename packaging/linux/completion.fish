function __@name@_complete
    set -l words (commandline -opc)
    set -l program $words[1]
    if set -q words[2]; and test @name@ = latscope-cli -o "$words[2]" = report
        set -a program $words[2]
    end
    $program --complete $words[-1] 2>/dev/null
end
complete -c @name@ -a '(__@name@_complete)'
