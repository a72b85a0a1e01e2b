# Turns each function of tempi.h into a line for loader.c.
/^[a-zA-Z].*tempi_[a-z_]+\(/ { declaration = " " }
declaration { declaration = declaration $0 }
declaration && /;$/ {
    gsub(/TEMPI_CALL/, "", declaration)
    gsub(/ +/, " ", declaration)
    match(declaration, /tempi_[a-z_]+\(/)
    type = substr(declaration, 2, RSTART - 2)
    name = substr(declaration, RSTART, RLENGTH - 1)
    parameters = substr(declaration, RSTART + RLENGTH - 1)
    sub(/;$/, "", parameters)
    declaration = ""

    arguments = parameters
    gsub(/[a-zA-Z][^,(]*[ *]|^\(void/, "", arguments)
    if (arguments == ")") arguments = "()"
    missing = type ~ /^TempiStatus/ ? "TEMPI_ERROR_INTERNAL" : type ~ /^void $/ ? "(void)0" : "0"
    if (type ~ /^const char/ && arguments == "()") missing = "\"\""
    if (name != "tempi_last_error") print "FORWARD(" type ", " name ", " parameters ", " arguments ", " missing ")"
}
