"""The secret half of the homework. Each PART here is graded in place of the public one."""
