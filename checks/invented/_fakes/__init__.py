"""Finding made-up values, and following them to where they are passed off as real."""
