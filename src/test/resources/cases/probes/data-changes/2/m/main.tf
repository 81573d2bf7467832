data "local_file" "d" { filename = "m/main.tf" }
output "o" { value = length(data.local_file.d.content) }
