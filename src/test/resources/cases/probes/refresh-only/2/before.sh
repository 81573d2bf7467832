rm out/f
