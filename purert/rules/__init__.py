"""What a renderer must do: ladders of rules, each rule with its tiny scenes."""
