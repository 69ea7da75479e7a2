"""Many runs of days in a row, and whether the den lasts. It plays by the study's machinery."""
