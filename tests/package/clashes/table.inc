ROW(first, 1)
ROW(second, STEP)
