resource "terraform_data" "a" { input = sensitive("x") }
resource "null_resource" "i" {
  triggers = { k = "two", o = "p" }
  lifecycle { ignore_changes = [triggers["k"]] }
}
resource "null_resource" "all" {
  triggers = { k = "two" }
  lifecycle { ignore_changes = all }
}
resource "random_password" "p" { length = sensitive(8) }
output "o" {
  value = "x"
  sensitive = true
}
output "n" { value = null }
