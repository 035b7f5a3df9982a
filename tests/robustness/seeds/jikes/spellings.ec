M 2 {Lp/C; f ([[JLp/C$1;)V}
	4	forwbranch < 4294967296, 0 > 100.0% taken
M 3 <p.L{urls=[a, b], parent=p.M@1f}, Lp/C;, <init>, (Z)V>
	9	switch     < 2147483647, 0, 7 >
