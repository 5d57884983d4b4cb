let n = 100_000;;
let first f = (Parallel.init Float64 1 f).(0);;
first (fun _ -> float (n * n));;
first (fun _ -> float (1 lsl 40));;
first (fun _ -> float 0xFFFFFFFF);;
first (fun _ -> let cells = n * n * 3 in float_of_int (cells / 2));;
first (fun _ -> Int64.to_float (Int64.of_int (n * 50_000)));;
first (fun i -> float (2 * (n * n - i)));;
let square m = first (fun _ -> float (m * m));;
square 1000;;
square 70_000;;
let guarded m = first (fun _ -> if m < 40_000 then float (m * m) else float m *. float m);;
guarded 70_000;;
let hash x = let h = x * 0x9E3779B1 in (h lxor (h lsr 16)) * 0x85EBCA6B;;
first (fun i -> float (hash (i + 7) lsr 8)) = first (fun _ -> float (hash 7 lsr 8));;
first (fun _ -> float ((n * n) land 0xFFFF));;
first (fun _ -> Int32.to_float (Int32.mul 100_000l 100_000l));;
first (fun _ -> Int32.to_float (Int32.of_int (n * n)));;
(Parallel.init Int64 1 (fun _ -> Int64.of_int32 0xFFFFFFFF)).(0);;
first (fun i -> Rand.uniform 0xDEADBEEF i) = Rand.uniform 0xDEADBEEF 0;;
first (fun _ -> float 10_000_000_001);;

(* stdout {|
val n : int = 100000
val first : ('a -> 'b) -> float = <fun>
val square : int -> float = <fun>
- : float = 1000000.
val guarded : int -> float = <fun>
- : float = 4900000000.
val hash : int -> int = <fun>
- : bool = true
- : float = 58368.
- : float = 1410065408.
- : float = 1410065408.
- : int64 = -1L
- : bool = true
- : float = 10000000001.
|} *)
(* error {|
this is 10000000000 on the host, but wraps to 1410065408 in a kernel, where an int has 32 bits
this is 1099511627776 on the host
this is 4294967295 on the host, but wraps to -1
this is 15000000000 on the host
this is 5000000000 on the host
a part of this is 10000000000 on the host
this is 4900000000 on the host
|} *)
