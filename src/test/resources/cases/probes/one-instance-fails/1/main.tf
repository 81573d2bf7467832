resource "terraform_data" "a" {
  count = 2
  provisioner "local-exec" { command = "exit ${count.index}" }
}
resource "terraform_data" "first" { input = terraform_data.a[0].id }
resource "terraform_data" "all" { input = terraform_data.a[*].id }
output "first" { value = length(terraform_data.first.id) }
output "all" { value = length(terraform_data.all.id) }
