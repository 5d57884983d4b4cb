let%kernel a (n : int32) = let i = get_global_id 0 in if i < n then barrier ();;
let%kernel b () = for _ = 0 to thread_idx_x do let%superstep step = () in () done;;
let[@sarek.module] wait_if wanted = if wanted then barrier ();;
let%kernel c (v : int32 vector) = wait_if (v.(thread_idx_x) > 0);;
let%kernel d () = let turns = ref 1 in if lane_id = 0 then turns := 2; while !turns > 0 do barrier (); decr turns done;;
let%kernel e (v : int32 vector) = let ticket = atomic_inc v 0 in match ticket with 0 -> barrier () | _ -> ();;
let%kernel f () = if thread_idx_x < 32 then barrier ();;
let%kernel g () = if thread_idx_x < 16 then ignore (warp_ballot true);;
let%kernel rows () = if thread_idx_x / 32 = 0 then ignore (warp_vote_any true);;
rows ~grid:1 ~block:(64, 2) ();;
rows ~grid:1 ~block:(48, 2) ();;
rows ~threads:64 ();;

(* stdout {|
val wait_if : kernel_code = <fun>
val rows : kernel = <rows ()>
- : unit = ()
|} *)
(* error {|
divergent barrier: only some threads of a block may reach it, and they would wait for the others for ever
divergent warp operation: only some threads of a warp may reach it, and they would wait for the others for ever
rows uses a warp operation, so it cannot be launched with ~threads
this condition may differ between the threads of a block
this loop may run longer for some threads of a block
wait_if is called here
turns varies: it is given a value that does, or is set under a condition that does
ticket comes from an atomic
end the branch before the barrier, and test the condition again after it
this condition may differ between the threads of a warp
|} *)
