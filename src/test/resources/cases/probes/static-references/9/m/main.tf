variable "in" { default = 1 }
output "x" { value = 1 }
output "y" { value = var.in }
