M 5 < SystemAppCL, Ldepot/Gate;, lane, (I)I >
	1	switch     < 1, 1, 1, 1, 6 >
M 3 < SystemAppCL, Ldepot/Gate;, fee, (I)I >
	7	switch     < 1, 1, 8 >
M 2 < SystemAppCL, Ldepot/Gate;, halve, (J)I >
	16	backbranch < 2, 1 > 66.66667% taken
M 6 < SystemAppCL, Ldepot/Gate;, main, ([Ljava/lang/String;)V >
	13	forwbranch < 1, 10 > 9.090909% taken
	44	forwbranch < 1, 0 > 100.0% taken
	51	forwbranch < 0, 0 > Never Executed
