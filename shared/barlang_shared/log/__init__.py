"""Events folded into a picture of the den, for those who only watch."""
