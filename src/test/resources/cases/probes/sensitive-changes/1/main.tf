resource "terraform_data" "a" { input = "x" }
resource "null_resource" "i" {
  triggers = { k = sensitive("one"), o = "p" }
  lifecycle { ignore_changes = [triggers["k"]] }
}
resource "null_resource" "all" {
  triggers = { k = sensitive("one") }
  lifecycle { ignore_changes = all }
}
resource "random_password" "p" { length = 8 }
output "o" { value = "x" }
output "n" { value = "x" }
