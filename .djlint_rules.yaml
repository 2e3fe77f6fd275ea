- rule:
    name: T900
    message: The line is over 160 characters. Break it where white space cannot show.
    flags: re.MULTILINE
    patterns:
      - ^.{161,}$
