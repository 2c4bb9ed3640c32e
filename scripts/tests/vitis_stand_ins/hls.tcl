# Runs a Vitis HLS script in plain Tcl. Each command is checked against its documented options and
# order, and written to commands.log. With STAND_IN_CXXFLAGS set, simulation builds the listed
# files with g++ and runs the result.
set log [open commands.log w]
set done {}
set files {}

# Returns a dictionary of the options, with the other words under "".
proc accept {command needs flags valued words} {
  foreach earlier $needs {
    if {$earlier ni $::done} { error "$command comes before $earlier" }
  }
  lappend ::done $command
  puts $::log "$command [join $words]"
  flush $::log
  set options [dict create "" {}]
  while {[llength $words]} {
    set words [lassign $words word]
    if {$word in $valued} {
      set words [lassign $words value]
      dict set options $word $value
    } elseif {$word in $flags} {
      dict set options $word 1
    } elseif {[string match -* $word]} {
      error "$command has no option $word"
    } else {
      dict lappend options "" $word
    }
  }
  return $options
}

proc simulate {options} {
  if {![info exists ::env(STAND_IN_CXXFLAGS)]} { return }
  set objects {}
  foreach {file flags} $::files {
    lappend objects [file rootname [file tail $file]].o
    exec g++ {*}[split $flags] {*}$::env(STAND_IN_CXXFLAGS) -c $file -o [lindex $objects end] 2>@1
  }
  exec g++ {*}$objects {*}[split [dict get $options -ldflags]] -o csim.exe 2>@1
  exec ./csim.exe >@stdout 2>@stderr
}

proc open_project {args} { accept open_project {} -reset {} $args }
proc set_top {args} { accept set_top open_project {} {} $args }
proc open_solution {args} { accept open_solution open_project -reset -flow_target $args }
proc set_part {args} { accept set_part open_solution {} {} $args }
proc create_clock {args} { accept create_clock open_solution {} {-period -name} $args }
proc csynth_design {args} { accept csynth_design {set_top add_files set_part} {} {} $args }

proc add_files {args} {
  set options [accept add_files open_project -tb {-cflags -csimflags} $args]
  foreach file [dict get $options ""] {
    if {![file exists $file]} { error "cannot find $file" }
    lappend ::files $file [dict get $options -cflags]
  }
}

proc csim_design {args} {
  simulate [accept csim_design {add_files open_solution} {-O -clean} {-ldflags -argv} $args]
}

proc cosim_design {args} {
  simulate [accept cosim_design csynth_design -O {-ldflags -argv -rtl} $args]
}

proc export_design {args} {
  set options [accept export_design csynth_design {} {-format -output -vendor -version} $args]
  close [open [dict get $options -output] w]
}

source [lindex $argv 0]
