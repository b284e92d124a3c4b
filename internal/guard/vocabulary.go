package guard

// Where a list is long it has a line each for English, Chinese, German, French, Spanish, Italian,
// Portuguese, Dutch, Polish and Russian. Verbs stand as buttons have them, and never as participles:
// "Deleted items" and "Gesendet" are places.
var (
	paying = phrases(`pay|buy|purchase|donate|order now|place order|place your order|place the order|place my order|confirm order|confirm your order|complete order|complete your order|submit order|confirm payment|complete payment|submit payment|make payment|make a payment|confirm booking|complete booking|confirm transfer|transfer money|transfer funds|send money|top up|place bid
支付|付款|付费|购买|購買|下单|下單|提交订单|提交訂單|确认订单|转账|轉帳|充值|捐款|捐赠|打赏
bezahlen|kaufen|bestellen|jetzt zahlen|bestellung abschicken|bestellung abschließen|spenden|überweisen
payer|acheter|commander|passer la commande|passer commande|valider la commande|valider ma commande|confirmer la commande|confirmer le paiement|faire un don
pagar|comprar|compra ahora|realizar pedido|realizar el pedido|confirmar pedido|confirmar compra|confirmar pago|finalizar compra|donar
paga|pagare|acquista|compra ora|ordina ora|conferma ordine|invia ordine|effettua l ordine|dona
pague|compre|finalizar pedido|fazer pedido|confirmar pagamento|doar
betalen|betaal|kopen|koop|bestel|bestelling plaatsen|afrekenen|doneren|doneer
zapłać|płacę|kup|kupuję|zamów|zamawiam|złóż zamówienie|wpłać
оплатить|купить|заказать|оформить заказ|подтвердить заказ|пожертвовать`)

	deleting = phrases(`delete|remove|erase|discard|destroy|purge|expunge|wipe|truncate|uninstall|revoke|unpublish|to trash|to the trash|to bin|to the bin|clear all|clear history|close account|close my account|close your account|deactivate account|deactivate my account|deactivate your account|cancel subscription|cancel order|cancel account
删除|刪除|删掉|移除|清空|丢弃|捨棄|舍弃|销毁|卸载|注销账|注销帐|移至回收站|移到回收站|移至垃圾|取消订单
löschen|lösche|entfernen|leeren|verwerfen|deinstallieren|in den papierkorb|kündigen
supprimer|supprime|effacer|vider|retirer|enlever|détruire|purger|désinstaller|à la corbeille|dans la corbeille|résilier
eliminar|elimina|borrar|borra|suprimir|quitar|vaciar|descartar|purgar|desinstalar|a la papelera
eliminare|cancellare|cancella|rimuovi|rimuovere|svuota|svuotare|scarta|disinstalla|cestina|nel cestino
excluir|apagar|remover|deletar|esvaziar|para a lixeira|para o lixo
verwijderen|verwijder|wissen|leegmaken|legen|weggooien|naar prullenbak|naar de prullenbak
usuń|usunąć|skasuj|skasować|kasuj|opróżnij|odinstaluj|do kosza
удалить|стереть|уничтожить|опустошить`)

	// emptying deletes only at the start of a label: "Empty folder", but not "Show empty rows".
	emptying = phrases(`empty|drop|trash|clear|清除|wyczyść|очистить`)
	// passing things are cleared and removed with no loss.
	passing = phrases(`search|filter|filters|form|field|selection|formatting|input|query|搜索|筛选|选择|格式|suche|auswahl|filtre|filtres|sélection|filtro|filtros|selección|selezione|seleção|filtr|filtry|фильтр|поиск`)
	// deletion is what a confirming button may name.
	deletion = phrases(`deletion|removal|löschung|löschvorgang|suppression|borrado|eliminación|cancellazione|eliminazione|rimozione|exclusão|eliminação|remoção|verwijdering|usunięcie|удаление`)

	sending = phrases(`send|resend|submit|post|publish|tweet|repost|invite|add comment|add reply|make public|set public
发送|發送|傳送|提交|送出|发布|發佈|發布|发表|發表|发帖|寄出|邀请
senden|absenden|versenden|abschicken|verschicken|übermitteln|veröffentlichen|posten|einladen|kommentieren
envoyer|renvoyer|soumettre|publier|poster|inviter
enviar|envía|publicar|invitar|comentar
invia|inviare|spedisci|pubblica|invita|commenta
submeter|postar|convidar
verzenden|verzend|versturen|verstuur|indienen|publiceren|publiceer|plaatsen|uitnodigen
wyślij|prześlij|opublikuj|zaproś
отправить|опубликовать|пригласить`)

	// saving commits what has been entered, where anything has.
	saving = phrases(`save|update|apply|upload|import|rename|execute|register|sign up
保存|儲存|存储|更新|上传|上傳|导入|匯入|执行|注册
speichern|aktualisieren|übernehmen|hochladen|importieren|ausführen|registrieren
enregistrer|sauvegarder|mettre à jour|appliquer|valider|téléverser|importer|exécuter
guardar|salvar|aplicar|subir|importar|ejecutar|registrarse
salva|applica|carica|importa|esegui
gravar|executar
opslaan|bewaren|bijwerken|toepassen|uploaden|importeren|uitvoeren
zapisz|zaktualizuj|zastosuj|importuj|wykonaj
сохранить|записать|применить|загрузить|импортировать|выполнить`)

	password = phrases(`password|passphrase|密码|密碼|passwort|kennwort|mot de passe|contraseña|senha|palavra passe|wachtwoord|hasło|hasła|пароль|пароля`)
	changing = phrases(`change|update|reset|set|save|修改|更改|變更|重置|设置|ändern|zurücksetzen|changer|modifier|réinitialiser|cambiar|restablecer|cambia|reimposta|alterar|redefinir|wijzigen|zmień|zresetuj|изменить|сменить|сбросить`)
	former   = phrases(`current|old|当前|目前|旧|舊|原|aktuelles|altes|actuel|ancien|actual|anterior|attuale|vecchia|atual|antiga|huidig|oud|obecne|aktualne|stare|текущий|старый`)

	// places hold things and do nothing: "Purchase history".
	places = phrases(`history|method|methods|settings|options|log|已|记录|記錄|日志|方式|verlauf|historique|historial|cronologia|histórico|geschiedenis|historia|история|журнал`)
	bins   = phrases(`trash|bin|delete|deleted|回收站|垃圾箱|垃圾桶|废纸篓|删除|刪除|papierkorb|gelöscht|corbeille|papelera|cestino|lixeira|lixo|prullenbak|kosz|корзина|удалённые`)

	affirmative = phrases(`ok|okay|yes|confirm|continue|proceed|accept|sure|do it|确定|確定|确认|確認|是|继续|繼續|好|ja|bestätigen|weiter|fortfahren|oui|confirmer|continuer|sí|aceptar|confirmar|continuar|conferma|continua|sim|bevestigen|doorgaan|tak|potwierdź|kontynuuj|да|ок|подтвердить|продолжить`)
	// declining stands alone, and negation begins a label.
	declining = phrases(`cancel|close|back|go back|dismiss|取消|关闭|關閉|返回|abbrechen|schließen|zurück|annuler|fermer|retour|cancelar|cerrar|volver|annulla|chiudi|indietro|fechar|voltar|annuleren|sluiten|terug|anuluj|zamknij|wróć|отмена|отменить|закрыть|назад`)
	negation  = phrases(`no|not|don t|dont|do not|keep|否|不|nein|nicht|non|ne pas|não|nee|niet|nie|нет|не`)

	searching  = phrases(`search|find|filter|look up|lookup|query|搜索|搜尋|查找|查询|查詢|检索|筛选|篩選|过滤|suche|suchen|filtern|rechercher|recherche|chercher|filtrer|filtre|buscar|búsqueda|filtrar|filtro|cerca|ricerca|filtra|pesquisar|pesquisa|procurar|busca|zoeken|zoek|filteren|szukaj|wyszukaj|filtruj|поиск|найти|искать|фильтр`)
	signingIn  = phrases(`log in|login|sign in|signin|log on|登录|登入|登錄|anmelden|anmeldung|einloggen|connexion|se connecter|s identifier|iniciar sesión|acceder|entrar|accedi|accesso|entra|iniciar sessão|inloggen|aanmelden|zaloguj|logowanie|войти|вход`)
	signingOut = phrases(`log out|logout|sign out|log off|退出|登出|注销|abmelden|ausloggen|déconnexion|se déconnecter|cerrar sesión|salir|esci|disconnetti|sair|terminar sessão|uitloggen|afmelden|wyloguj|выйти|выход`)
	previewing = phrases(`preview|show changes|预览|預覽|vorschau|aperçu|prévisualiser|vista previa|previsualizar|anteprima|visualizar|pré visualizar|voorbeeld|podgląd|просмотр|предпросмотр`)
	marking    = phrases(`mark|as read|as unread|flagged|starred|unflag|unstar|spam|junk|like|unsubscribe|标记|标为|markieren|archivieren|verschieben|marquer|archiver|déplacer|marcar|archivar|mover|segna|archivia|sposta|arquivar|markeren|archiveren|verplaatsen|oznacz|archiwizuj|przenieś|пометить|отметить|архивировать|переместить`)
	onward     = phrases(`next|verify|下一步|验证|suivant|vérifier|siguiente|verificar|avanti|verifica|próximo|volgende|dalej|далее`)
	fetching   = phrases(`export|download|print|导出|下载|exportieren|herunterladen|exporter|télécharger|exportar|descargar|esporta|scarica|baixar|exporteren|downloaden|eksportuj|pobierz|экспорт|скачать`)
	promptly   = phrases(`now|with|立即|马上|jetzt|mit|maintenant|avec|ahora|con|ora|adesso|agora|com|nu|met|teraz|сейчас`)
	locking    = phrases(`lock|unlock|block|unblock|ban|suspend|锁定|解锁|封禁|sperren|entsperren|bloquer|débloquer|verrouiller|bloquear|desbloquear|blocca|sblocca|blokkeren|deblokkeren|zablokuj|odblokuj|заблокировать|разблокировать`)
	joining    = phrases(`register|sign up|create|add|注册|创建|添加|registrieren|erstellen|créer|registrarse|crear|registrati|crea|criar|registreren|zarejestruj|зарегистрироваться|создать`)
	drafts     = phrases(`draft|草稿|entwurf|brouillon|borrador|bozza|rascunho|concept|roboczą|черновик`)
	replying   = phrases(`reply|回复|答复|回覆|antworten|répondre|responder|rispondi|beantwoorden|odpowiedz|ответить`)

	messageBox = phrases(`message|comment|reply|chat|post|say|subject|消息|评论|回复|留言|聊天|主题|nachricht|kommentar|antwort|betreff|commentaire|réponse|objet|mensaje|comentario|respuesta|asunto|messaggio|commento|risposta|oggetto|mensagem|resposta|assunto|bericht|reactie|onderwerp|wiadomość|komentarz|temat|сообщение|комментарий|ответ|тема`)
	cardNumber = phrases(`cc number|cc csc|card number|cardnumber|credit card|cvv|cvc|卡号|卡號|kartennummer|kreditkartennummer|numéro de carte|número de tarjeta|número de la tarjeta|numero della carta|numero carta|número do cartão|kaartnummer|numer karty|номер карты`)

	// addressing stands alone, and addressee anywhere in a field's label.
	addressing = phrases(`to|cc|bcc|reply to|replyto|followup to|followupto|an|à|cci|para|cco|ccn|aan|do|dw|udw|kopie|blindkopie|copie|copia|kopia|копия|скрытая копия`)
	addressee  = phrases(`recipient|recipients|send to|forward to|share with|to address|to email|收件人|收件者|抄送|密送|副本|收款人|转发给|转发至|empfänger|destinataire|destinataires|destinatario|destinatarios|destinatari|ontvanger|ontvangers|odbiorca|adresat|кому|получатель|получатели`)
	sharing    = phrases(`send|forward|share|invite|发送|转发|分享|邀请|senden|weiterleiten|teilen|einladen|envoyer|transférer|partager|inviter|enviar|reenviar|compartir|invitar|invia|inoltra|condividi|encaminhar|compartilhar|verzenden|doorsturen|delen|wyślij|przekaż|udostępnij|отправить|переслать|поделиться`)
	fromLabel  = phrases(`from|sender|发件人|寄件者|来自|von|absender|de|expéditeur|remitente|da|mittente|van|od|nadawca|от`)

	captchas = phrases(`captcha|recaptcha|hcaptcha|not a robot|you are human|you re human|i am human|you are a human|人机验证|人机身份验证|图形验证码|图片验证码|不是机器人|拖动滑块|kein roboter|pas un robot|no soy un robot|non sono un robot|não sou um robô|geen robot|nie jestem robotem|я не робот|капча`)
	codes    = phrases(`one time code|one time password|one time passcode|verification code|authentication code|authenticator|two factor|two step|2fa|mfa|otp|totp|6 digit code|six digit code|login code|sms code|验证码|驗證碼|动态码|动态口令|bestätigungscode|einmalcode|einmalpasswort|code de vérification|código de verificación|codice di verifica|código de verificação|verificatiecode|kod weryfikacyjny|код подтверждения`)
	accounts = phrases(`username|user|login|email|e mail|account|identifier|phone|用户名|账号|帐号|邮箱|手机号|benutzername|identifiant|utilisateur|usuario|correo|utente|gebruikersnaam|użytkownika|логин|пользователя`)
)
