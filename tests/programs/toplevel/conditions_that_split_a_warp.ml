let[@sarek.module] vote () = ignore (warp_ballot true);;
let%kernel half n = if global_idx_x / 16 < n then vote ();;
let%kernel shifted n = if (global_idx_x + 1) / 32 < n then vote ();;
let%kernel offset n = if (global_idx_x + n) / 32 < 3 then vote ();;
let%kernel any_bound n = if global_idx_x < n then vote ();;
let%kernel inclusive n = if global_idx_x <= 32 * n then vote ();;
let%kernel negative n = if (global_idx_x - 32 * n) / 32 = 0 then vote ();;
let%kernel wrapped n = if (global_idx_x + 2147483616) / 32 < n then vote ();;
let%kernel half_lane n = if global_idx_x - global_idx_x mod 16 < n then vote ();;
let%kernel loaded (v : int32 vector) = if v.(global_idx_x) / 32 = 0 then vote ();;
let%kernel rows n = if thread_idx_y < n then vote ();;
rows ~grid:1 ~block:(32, 2) 1;;
rows ~grid:1 ~block:(16, 4) 1;;

(* stdout {|
val vote : kernel_code = <fun>
val rows : kernel = <rows (n : int32)>
- : unit = ()
|} *)
(* error {|
let%kernel half n
let%kernel shifted n
let%kernel offset n
let%kernel any_bound n
let%kernel inclusive n
let%kernel negative n
let%kernel wrapped n
let%kernel half_lane n
let%kernel loaded
let%kernel rows n
divergent warp operation: only some threads of a warp may reach it
|} *)
