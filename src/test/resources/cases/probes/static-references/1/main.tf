resource "terraform_data" "a" {}
output "o" { value = try(terraform_data.a.nope, 1) }
