"""The model as a ladder of rules, each with its tiny scenes. There is a file for each stage."""
